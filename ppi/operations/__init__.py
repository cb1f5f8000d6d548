"""What a user can ask for: a request type and a function each."""
