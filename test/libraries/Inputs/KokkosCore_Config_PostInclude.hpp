// No backend here needs one.
