"""PyTorch work: tensors as arguments, results and variables, seeds, training, and the limit on memory."""

import importlib.util
import os
import re

import pytest
from classroom import course, grade, grader, write
from kits import released
from small_assignments import Small, gets, right

from grader.execution.environments.requirements import read_requirements

pytestmark = pytest.mark.skipif(
    not importlib.util.find_spec("torch") and not os.environ.get("CI"), reason="needs PyTorch"
)

SOFTMAX = "torch.softmax(x, dim=1)"
NETS = Small(
    "nets",
    rubric="""
    import torch

    work = Module("m.py")
    x = torch.tensor([[0.5, -1.25, 2.0], [3.0, 0.0, 1.0]], requires_grad=True)
    kinds = [torch.tensor([1.5, 2.0], dtype=torch.bfloat16), torch.tensor(3), torch.tensor([[True], [False]])]
    rubric = Rubric(
        "Nets",
        Question("Q1", 1, "Softmax", returns(Calls(work, "softmax", [x]), same_arguments=True, same_types=True)),
        Question("Q2", 1, "Gradient", returns(Calls(work, "loss", [Code("loss(x).backward(); x.grad", x=x)]))),
        Question("Q3", 1, "Kinds", returns(Calls(work, "describe", kinds))),
        Question("Q4", 1, "Weights", variable(work, "weights")),
        Question("Q5", 1, "Training"),
    )""",
    private="""
    import torch
    from .public import work

    rows = torch.randn(50, 2, generator=torch.Generator().manual_seed(4))
    case = Code("train()(rows).argmax(1)", rows=rows)
    checks = {"Q5": model_score(work, "train", case, rows[:, 0] > 0, at_least=0.85)}""",
    solution={
        "m.py": f"""
        import torch

        torch.manual_seed(0)
        weights = dict(torch.nn.Linear(2, 2).named_parameters())

        def softmax(x):
            return {SOFTMAX}

        def loss(x):
            return (x**2).mean()

        def describe(x):
            return str(x.dtype), tuple(x.shape), x.float().sum().item()

        def train():
            X = torch.randn(64, 2, generator=torch.Generator().manual_seed(1))
            net = torch.nn.Linear(2, 2)
            optimiser = torch.optim.Adam(net.parameters(), lr=0.3)
            data = torch.utils.data.TensorDataset(X, (X[:, 0] > 0).long())
            for _ in range(10):
                for rows, labels in torch.utils.data.DataLoader(data, batch_size=32):
                    optimiser.zero_grad()
                    torch.nn.functional.cross_entropy(net(rows), labels).backward()
                    optimiser.step()
            return net
        """
    },
    students={
        "by-hand": right(
            (SOFTMAX, "x.exp() / x.exp().sum(1, keepdim=True)"),
            ("tuple(x.shape), x.float().sum().item()", "x.shape, x.float().sum()"),
        ),
        "workers": right(
            ("batch_size=32", "batch_size=32, shuffle=True, num_workers=2, persistent_workers=True"),
            ("return net", "return torch.compile(net.to('cuda' if torch.cuda.is_available() else 'cpu'))"),
        ),
        "other-axis": gets("Q1=fail", ("dim=1", "dim=0"), says="you have 0.0758"),
        "array": gets("Q1=fail", (SOFTMAX, f"{SOFTMAX}.detach().numpy()"), says="expected a tensor"),
        "detached": gets("Q2=fail", ("(x**2).mean()", "(x * x.detach()).mean()")),
        "unseeded": gets("Q4=fail", ("torch.manual_seed(0)", "")),
        "no-step": gets("Q5=fail", ("optimiser.step()", "torch.nn.init.zeros_(net.weight)")),
        "too-large": gets("Q1=fail", (SOFTMAX, "torch.ones(2**30)"), says="1,?024 MB"),
    },
)


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    return NETS.grade(tmp_path_factory.mktemp("nets"))


@pytest.mark.parametrize("student", NETS.students)
def test_verdicts(graded, student):
    NETS.assert_verdicts(graded, student)


def test_a_reference_that_draws_unseeded_numbers_is_refused(tmp_path):
    solution = {"m.py": "import torch\nnoise = torch.rand(3)"}
    rubric = "rubric = Rubric('N', Question('Q1', 1, 'Noise', variable(Module('m.py'), 'noise')))"
    done = grade(tmp_path, {"a": solution}, assignment=course(tmp_path, rubric, solution)).done
    assert (done.returncode, "depends on chance" in " ".join(done.stderr.split())) == (2, True)


def test_a_kit_asks_for_pytorch_and_checks_tensors(tmp_path):
    solution = {"m.py": "def double(x): return x + x"}
    rubric = """
    import torch
    rubric = Rubric("D", Question("Q1", 1, "Double", returns(Calls(Module("m.py"), "double", [torch.ones(2)]))))"""
    course(tmp_path, rubric, solution)
    kit = released(tmp_path)
    assert re.search(r"(?m)^torch==[\d.]+(;|$)", (kit / "requirements.txt").read_text("utf-8"))
    assert read_requirements(tmp_path / "reference/demo/requirements.txt").are_installed()
    assert grader("check", cwd=write(kit, {"m.py": "def double(x): return 3 * x"})).returncode == 1
