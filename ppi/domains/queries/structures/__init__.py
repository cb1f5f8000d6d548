"""What solved and predicted structures show of a model's proteins."""
