import pytest

import mutants
from helpers import UNITS, simulator


@pytest.mark.skipif(not hasattr(mutants.signal, "SIGALRM"), reason="needs alarms")
@pytest.mark.parametrize("unit", UNITS)
def test_every_mutant_of_a_solution_loses_marks(unit):
    total, _, problems = mutants.survivors(simulator(unit).unit, seeds=[2027])
    assert total and problems == []
