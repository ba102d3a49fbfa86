"""scikit-learn beside a run: its nearest estimators, and whether they agree."""
