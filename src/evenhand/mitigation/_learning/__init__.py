"""The scikit-learn side of mitigation. The commands never import it."""
