from neuronscope.engine.analysis import comparison
from neuronscope.engine.runs.run import Run
from tests.helpers import builtin


def test_a_race_changes_only_the_rule_and_its_rate():
    runs = comparison.race(builtin("study-hours"))
    assert comparison.differences(runs) == [
        ("Model", ["Perceptron", "Adaline", "Logistic"]),
        ("Rate", ["0.1", "0.002", "0.05"]),
    ]


def test_a_setting_counts_only_where_it_applies():
    runs = [builtin("xor", convention="margin"), builtin("xor", model="logistic", rate=0.1)]
    assert [row.title for row in comparison.differences(runs)] == ["Model"]


def test_moved_points_differ_and_equal_points_do_not():
    first = builtin("and")
    moved = first.with_data(first.data.with_values(0, (0,), 0.5))
    assert comparison.differences([first, moved, builtin("and")]) == [
        ("Data", ["and #1", "and #2", "and #1"])
    ]


def test_losses_are_compared_only_when_they_are_of_one_kind():
    ends = [Run(each).finish() for each in comparison.race(builtin("and"))]
    rows = dict(comparison.endings(ends))
    assert (rows["Ends"][0], rows["After"][0], rows["Accuracy"][0]) == ("converged", "epoch 6", "100%")
    assert "Loss" not in rows
    assert dict(comparison.endings([ends[0], None]))["Loss"] == ["0", "…"]


def test_a_sweep_from_zero_weights_leaves_the_perceptron_one_line():
    def remark(experiment):
        runs = comparison.sweep(experiment)
        return comparison.remark(comparison.differences(runs), [Run(each).finish() for each in runs])

    assert "coincide" in remark(builtin("and"))
    assert remark(builtin("and", model="logistic")) == ""
