"""Makes the type stubs, the reference page and parts of the protos from the declarations."""
