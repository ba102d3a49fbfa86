"""Layers of neurons, trained by backpropagation. Softmax regression is the case with no hidden layer."""
