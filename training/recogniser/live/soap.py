"""SOAP (Vyas et al., 2024): Adam along the principal axes of a matrix's gradients. It needs few steps."""

import torch
from torch import Tensor

MOMENTUM, SQUARE_MOMENTUM, AXES_MOMENTUM = 0.93, 0.99, 0.96
STEPS_PER_SAMPLE, STEPS_PER_TURN = 4, 100
WEIGHT_DECAY = 0.03


def _axes(products: Tensor) -> Tensor:
    return torch.linalg.eigh(products + 1e-12 * torch.eye(len(products))).eigenvectors


class Soap(torch.optim.Optimizer):
    def __init__(self, matrices: list[Tensor]) -> None:
        super().__init__(matrices, {"lr": 0.0})

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        for matrix in self.param_groups[0]["params"]:
            self._follow(matrix, self.param_groups[0]["lr"])

    def _follow(self, matrix: Tensor, rate: float) -> None:
        gradient, state = matrix.grad, self.state[matrix]
        assert gradient is not None
        if not state:
            rows, columns = (torch.eye(size) for size in matrix.shape)
            state.update(count=0, left=rows, right=columns, of_rows=0 * rows, of_columns=0 * columns)
            state.update(mean=torch.zeros_like(matrix), square=torch.zeros_like(matrix))
        count = state["count"] = state["count"] + 1
        gradient, left, right = gradient.bfloat16(), state["left"].bfloat16(), state["right"].bfloat16()
        turned = (left.T @ gradient @ right).float()
        state["mean"].lerp_(turned, 1 - MOMENTUM)
        state["square"].lerp_(turned.square_(), 1 - SQUARE_MOMENTUM)
        change = state["mean"] / state["square"].sqrt().add_(1e-12)
        unbiased = (1 - SQUARE_MOMENTUM**count) ** 0.5 / (1 - MOMENTUM**count)
        matrix.mul_(1 - rate * WEIGHT_DECAY).sub_((left @ change.bfloat16() @ right.T).float(), alpha=rate * unbiased)
        if count % STEPS_PER_SAMPLE == 0 or count < STEPS_PER_TURN:
            state["of_rows"].lerp_((gradient @ gradient.T).float(), 1 - AXES_MOMENTUM)
            state["of_columns"].lerp_((gradient.T @ gradient).float(), 1 - AXES_MOMENTUM)
        if count % STEPS_PER_TURN == 4:
            left, right = _axes(state["of_rows"]), _axes(state["of_columns"])
            to_left, to_right = left.T @ state["left"], state["right"].T @ right
            state["mean"] = to_left @ state["mean"] @ to_right
            state["square"] = to_left.square() @ state["square"] @ to_right.square()
            state.update(left=left, right=right)
