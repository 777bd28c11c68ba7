"""The PyTorch peer of TrainingBenchmark: the same step on the same weights.

    python train_step.py THREADS REFERENCE_FOLDER    # the folder that holds elic.py
"""
import statistics
import sys
import time

import torch

sys.path.insert(0, sys.argv[2])
import elic


class Batched(elic.Elic):
    def prior_cdf(self, z):
        """The reference takes one picture, so the crops are stacked into a tall one."""
        tall = z.transpose(0, 1).flatten(1, 2)[None]
        return super().prior_cdf(tall)[0].unflatten(1, (len(z), -1)).transpose(0, 1)


def pictures_per_second(closed_loop, layout):
    model = Batched.load("models/compact.safetensors", 0.6)
    model.w = {k: (v.contiguous(memory_format=layout) if v.dim() == 4 else v).requires_grad_() for k, v in model.w.items()}
    adam = torch.optim.Adam(model.w.values(), 1e-5, fused=True)
    photo = elic.read_image("testdata/photos/coffee.png")
    x = torch.cat([photo[..., 128:256, left:left + 128] for left in range(0, 512, 128)]).contiguous(memory_format=layout)
    seconds = []
    for _ in range(30):
        start = time.perf_counter()
        out = model(x, closed_loop=closed_loop, y_noise=torch.rand(4, 320, 8, 8) - 0.5, z_noise=torch.rand(4, 128, 2, 2) - 0.5)
        loss = (out["y_bits"] + out["z_bits"]) / (4 * 128 * 128) + 0.033 * 255**2 * (out["x_hat"] - x).square().mean()
        adam.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.w.values(), 1.0)
        adam.step()
        seconds.append(time.perf_counter() - start)
    return 4 / statistics.median(seconds[15:])


torch.set_num_threads(int(sys.argv[1]))
for name in ("OPEN", "CLOSED"):
    best = max(pictures_per_second(name == "CLOSED", layout) for layout in (torch.channels_last, torch.contiguous_format))
    print(f"PyTorch {torch.__version__}, {name} loop: {best:.2f} pictures/s")
