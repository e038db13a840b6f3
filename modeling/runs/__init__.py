"""Which models there are, their cached runs, and the queue of jobs that makes them."""
