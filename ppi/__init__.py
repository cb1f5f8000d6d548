"""Domain interactions from protein networks, gene selection and enrichment."""
