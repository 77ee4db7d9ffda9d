"""The PyTorch form for every device: eager operations on the points still bounded."""

import torch


def escape_counts(xs: torch.Tensor, ys: torch.Tensor, iterations: int) -> torch.Tensor:
    """The counts by rows, on the device and in the precision of `xs` and `ys`."""
    x, y = xs.repeat(len(ys)), ys.repeat_interleave(len(xs))
    counts = torch.full_like(x, iterations, dtype=torch.int32)
    pixels = torch.arange(len(x), device=x.device)
    a, b = x, y
    for count in range(1, iterations):
        bounded = torch.addcmul(a * a, b, b) <= 4.0
        if not bounded.all():
            counts[pixels[~bounded]] = count
            kept = bounded.nonzero().squeeze(1)
            pixels, x, y, a, b = (values.index_select(0, kept) for values in (pixels, x, y, a, b))
            if len(pixels) == 0:
                break
        a, b = torch.addcmul(x, b, b, value=-1).addcmul_(a, a), torch.addcmul(y, a, b, value=2)
    return counts
