"""`profile-sets`: a set network over how the ten players play, on top of frozen `dynamic`."""
