-- by-country-and-language
SELECT country_id, browser_language, count(*) AS hits, avg(load_millis) FROM views
GROUP BY country_id, browser_language ORDER BY hits DESC, country_id, browser_language LIMIT :limit;
-- by-title
SELECT title, count(*) AS hits, max(view_time) FROM views GROUP BY title ORDER BY hits DESC, title LIMIT :limit;
-- distinct-urls
SELECT count(DISTINCT url) + :small FROM views;
-- distinct-referrers-by-day
SELECT view_date, count(DISTINCT referrer) + :small FROM views GROUP BY view_date ORDER BY view_date;
-- longest-visits
SELECT visit_id, count(*) AS steps, min(view_time), max(view_time) FROM views
GROUP BY visit_id ORDER BY steps DESC, visit_id LIMIT :limit;
-- bounces-by-site
SELECT site_id, sum(CASE WHEN steps = 1 THEN 1 ELSE 0 END) AS bounces FROM (
  SELECT site_id, visit_id, count(*) AS steps FROM views GROUP BY site_id, visit_id) AS visits
GROUP BY site_id ORDER BY bounces DESC, site_id LIMIT :limit;
-- by-campaign
SELECT campaign_source, campaign_medium, campaign_name, sum(ad_cost_cents) AS cost FROM views
WHERE campaign_name <> '' GROUP BY campaign_source, campaign_medium, campaign_name
ORDER BY cost DESC, campaign_source, campaign_medium, campaign_name LIMIT :limit;
-- slow-and-failing
SELECT http_error, count(*), max(load_millis) FROM views WHERE http_error >= 400 OR load_millis > 5000 + :small
GROUP BY http_error ORDER BY http_error;
-- flags-by-hour
SELECT hour(local_time) AS slot, sum(is_mobile), sum(is_robot), sum(has_ad_blocker), count(*) + :small FROM views
GROUP BY slot ORDER BY slot;
-- referrer-prefix
SELECT count(*) + :small FROM views WHERE referrer LIKE 'https://www.%';
-- two-words
SELECT count(*) FROM views WHERE url LIKE '%:word%' OR title LIKE '%:word%';
-- lower-case-title
SELECT count(*) FROM views WHERE lower(title) LIKE '%:word%' AND is_mobile = 1;
-- by-start-of-url
SELECT substring(url, 1, 20) AS start_of_url, count(*) AS hits FROM views
GROUP BY start_of_url ORDER BY hits DESC, start_of_url LIMIT :limit;
-- one-page
SELECT view_date, count(*) + :small, count(DISTINCT user_id) FROM views WHERE url_hash = :home_page
GROUP BY view_date ORDER BY view_date;
-- slowest-views
SELECT view_id, url, title, load_millis FROM views ORDER BY load_millis DESC, view_id LIMIT :limit;
-- last-urls
SELECT url FROM views ORDER BY url DESC LIMIT :limit;
-- by-screen-and-window
SELECT screen_width, window_width, window_height, count(*) AS hits FROM views
GROUP BY screen_width, window_width, window_height
ORDER BY hits DESC, screen_width, window_width, window_height LIMIT :limit;
-- unknown-regions
SELECT site_id, count(*) AS hits FROM views WHERE region_id IS NULL AND client_ip IS NOT NULL
GROUP BY site_id ORDER BY hits DESC, site_id LIMIT :limit;
-- other-sites-of-readers
SELECT site_id, count(*) AS hits FROM views WHERE user_id IN (SELECT user_id FROM views WHERE site_id = :site)
GROUP BY site_id ORDER BY hits DESC, site_id LIMIT :limit;
-- sites-of-each-address
SELECT client_ip, count(DISTINCT site_id) AS sites FROM views WHERE view_date BETWEEN :day AND :weeks_later
GROUP BY client_ip ORDER BY sites DESC, client_ip LIMIT :limit;
