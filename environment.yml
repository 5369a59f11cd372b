# In a checkout: conda env create --file environment.yml && conda activate holdout
name: holdout
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - cloudpickle
  - filelock
  - ipywidgets
  - jupyterlab
  - matplotlib-base
  - msgpack-python
  - nbgrader
  - nh3
  - pandas
  - pip
  - psutil
  - python-xxhash
  - scikit-learn
  - scipy
  - tqdm
  # Holdout itself, and the few small libraries that it needs beyond these.
  - pip:
      - .
