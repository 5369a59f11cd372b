# In a checkout: conda env create --file environment.yml && conda activate holdout
name: holdout
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.15
  - pip
  # Holdout, and the libraries that pyproject.toml lists. conda-forge lacks some for this Python.
  - pip:
      - .
