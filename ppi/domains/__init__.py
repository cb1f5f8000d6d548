"""From a network and its domains to a model of domain interactions."""
