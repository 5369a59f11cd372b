# All that a student needs for the assignments. `holdout handout` puts this file in each zip.
name: holdout-student
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.15
  - pip
  # conda-forge lacks some of these for this Python.
  - pip:
      - jupyterlab>=4.7.0
      - matplotlib>=3.11.2
      - numpy>=2.6.0
      - pandas>=3.1.2
      - scikit-learn>=1.10.0
      - scipy>=1.18.1
