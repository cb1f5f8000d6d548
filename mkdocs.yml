site_name: ppi
site_description: Domain interactions from protein networks, gene selection and enrichment

theme:
  name: material
  font: false # The site loads nothing from other hosts.
  palette:
    primary: teal
  features:
    - content.code.copy
    - navigation.footer
    - navigation.sections
    - search.highlight

extra_css:
  - site.css

plugins:
  - search

markdown_extensions:
  - pymdownx.superfences
  - toc:
      permalink: true

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

nav:
  - Start: index.md
  - Tutorials:
      - Interfaces: tutorial-interfaces.md
      - Expression: tutorial-expression.md
  - Basics:
      - terminal.md
      - download.md
      - formats.md
  - Protein networks:
      - interfaces.md
      - lookup.md
      - complexes.md
      - structures.md
      - variants.md
      - predictions.md
      - evaluation.md
  - Genes:
      - expression.md
      - clustering.md
      - enrichment.md
  - Methods:
      - default-method.md
      - methods.md
      - expression-methods.md
      - accuracy.md
      - performance.md
  - Programs and servers:
      - api.md
      - service.md
      - reference.md
      - architecture.md
