"""Decision trees and random forests, fitted by scikit-learn and replayed one split or tree at a time."""
