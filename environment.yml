name: bayes-course
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip
  - beautifulsoup4>=4.13,<5
  - click>=8.2,<9
  - filelock>=3.16,<5
  - ipykernel>=6.29,<7
  - ipywidgets>=8.1,<9
  - jinja2>=3.1,<4
  - jupyterlab>=4.4,<5
  - matplotlib-base>=3.10,<4
  - numpy>=2.1,<3
  - pandas>=3.0,<4
  - psutil>=7,<8
  - python-dateutil>=2.9,<3
  - pytorch-cpu>=2.6,<3
  - rich>=14,<16
  - scikit-learn>=1.7,<2
  - scipy>=1.14,<2
  - statsmodels>=0.14.5,<0.16
  - pip: # conda-forge lacks these, or has older versions
      - jupyterquiz>=2.9.6,<3
      - nbgrader>=0.9.6,<0.10
      - pomegranate>=1.1.2,<2
      - py-landlock>=0.1.1,<0.2; sys_platform == 'linux'
      - pyseccomp>=0.1.2,<0.2; sys_platform == 'linux'
