"""ChainMath: questions whose answers depend on earlier ones. This reads, solves and scores them."""
