"""The libraries that student code finds by default. They are listed here because the sandbox imports nothing else."""

DEFAULT_LIBRARIES = {
    "ipython": "IPython",
    "matplotlib": "matplotlib",
    "numpy": "numpy",
    "openpyxl": "openpyxl",
    "pandas": "pandas",
    "scikit-learn": "sklearn",
    "scipy": "scipy",
    "seaborn": "seaborn",
}
"""The name by which each is installed, and the name by which it is imported."""
