"""The help of the inputs that several requests take."""

MATRIX_HELP = "Genes by samples: a table, a GEO series matrix, GCT, RES, PCL or CDT."
LABELS_HELP = "Each sample's class: a table, a CLS file or a GEO series matrix."
REPORT_HELP = "An HTML report."
TURNED_HELP = "The matrix has a row for each sample."
