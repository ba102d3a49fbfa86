"""Single neurons: the perceptron, Adaline, logistic regression and the linear SVM."""
