"""What a user can ask for: a request type each."""
