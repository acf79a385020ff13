/// Membership: joining, heartbeats, the choice of voters, and the leader's locks. Consensus itself
/// is Ratis's.
@NullMarked
package dev.sheaf.server.cluster;

import org.jspecify.annotations.NullMarked;
