"""Source text becomes sentences that know where each character came from. No I/O; bad markup never raises."""
