"""Linear programs over rows of ones: reduced, solved, proved, and made unique by least norm."""
