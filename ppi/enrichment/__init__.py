"""Gene sets, the ontology and the tests on them."""
