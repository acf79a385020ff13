-- frequent-buyers
SELECT count(*) FROM (
  SELECT user_id FROM events WHERE event_type = 'purchase' GROUP BY user_id HAVING count(*) > :small) AS buyers;
-- by-hour-of-day-and-type
SELECT hour(event_time) AS slot, event_type, count(*) + :small, sum(revenue) FROM events
GROUP BY slot, event_type ORDER BY slot, event_type;
-- two-users
SELECT user_id, count(*), max(event_time) FROM events WHERE user_id IN (:user, :other_user)
GROUP BY user_id ORDER BY user_id;
-- missing-values
SELECT event_type, count(*) - count(product_id) + :small, count(revenue), count(region) FROM events
GROUP BY event_type ORDER BY event_type;
-- revenue-bands
SELECT CASE WHEN revenue IS NULL THEN 'unknown' WHEN revenue < :small THEN 'tiny' WHEN revenue < 100 THEN 'usual'
  ELSE 'large' END AS band, count(*) FROM events GROUP BY band ORDER BY band;
-- first-and-last-seen
SELECT user_id, min(event_time) AS first_seen, max(event_time) FROM events
GROUP BY user_id ORDER BY first_seen DESC, user_id LIMIT :limit;
-- distinct-products-by-region
SELECT region, count(DISTINCT product_id) + :small FROM events GROUP BY region ORDER BY region;
-- two-distinct-counts
SELECT event_type, count(DISTINCT user_id), count(DISTINCT product_id) FROM events
WHERE event_time >= :hour AND event_time < :week_later GROUP BY event_type ORDER BY event_type;
-- region-suffix
SELECT count(*) + :small, max(revenue) FROM events WHERE region LIKE '%-east' AND event_type <> 'view';
-- buyers-who-shared
SELECT count(*), max(revenue) FROM events WHERE event_type = 'purchase' AND user_id IN (
  SELECT user_id FROM events WHERE event_type = 'share' AND event_time >= :day AND event_time < :next_day);
-- best-products-of-each-region
SELECT region, place, product_id FROM (
  SELECT region, product_id, row_number() OVER (PARTITION BY region ORDER BY total DESC, product_id) AS place
  FROM (SELECT region, product_id, sum(revenue) AS total FROM events
    WHERE revenue > 0 AND product_id IS NOT NULL GROUP BY region, product_id) AS totals) AS ranked
WHERE place <= :small ORDER BY region, place;
-- running-revenue
SELECT slot, sum(total) OVER (ORDER BY slot) FROM (
  SELECT date_trunc('hour', event_time) AS slot, sum(revenue) AS total FROM events
  WHERE revenue > :small GROUP BY slot) AS hours ORDER BY slot;
-- widest-price-ranges
SELECT product_id, max(revenue) - min(revenue) AS spread FROM events WHERE revenue > 0
GROUP BY product_id ORDER BY spread DESC, product_id LIMIT :limit;
-- spread-by-region
SELECT region, stddev_samp(CAST(revenue AS DOUBLE)) * :small FROM events GROUP BY region ORDER BY region;
-- product-or-large
SELECT count(*), max(event_time) FROM events WHERE product_id = :product OR revenue > 900;
-- half-of-the-events
SELECT count(*), max(user_id), min(product_id) FROM events WHERE event_id > :small AND region <> :region;
-- deep-page
SELECT event_id, revenue FROM events ORDER BY revenue DESC, event_id LIMIT :limit OFFSET 5000;
-- changes-of-type
SELECT count(*) FROM (
  SELECT event_type, lag(event_type, 1, '') OVER (PARTITION BY user_id ORDER BY event_time, event_id) AS earlier
  FROM events WHERE event_time >= :day AND event_time < :next_day) AS steps
WHERE event_type <> earlier;
-- events-per-user
SELECT visits, count(*) AS people FROM (SELECT count(*) AS visits FROM events GROUP BY user_id) AS users
GROUP BY visits ORDER BY people DESC, visits LIMIT :limit;
-- sample-of-users
SELECT event_type, count(*) FROM events WHERE user_id % 100 = :small GROUP BY event_type ORDER BY event_type;
