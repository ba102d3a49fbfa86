from neuronscope.engine.models.catalogue import MODELS
from neuronscope.engine.models.training import descent, network_loop, neuron_loop


def test_no_field_of_a_kernels_tuple_is_named_as_a_rules_method():
    """Numba would take the field for the method, but only once that rule had been compiled."""
    rules = [kind.rule for kind in MODELS.values() if kind.rule]
    methods = {name for rule in rules for name in dir(rule) if callable(getattr(rule, name))}
    modules = (descent, network_loop, neuron_loop)
    fields = {
        name for module in modules for each in vars(module).values() for name in getattr(each, "_fields", ())
    }
    assert {"output", "error"} <= methods and {"rate", "units"} <= fields
    assert not methods & fields
