"""Single neurons: the perceptron, Adaline and logistic regression."""
