"""The benchmark, which times Sennight through its real server."""
