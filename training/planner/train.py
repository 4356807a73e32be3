"""Train the planner's LoRA adapter: `python -m training.planner.train CHECKPOINT`.

With `--after`, it is the second stage, which adds the templates in idioms/ to a first stage's checkpoint.
An interrupted run goes on from its checkpoint.
"""

import argparse
import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import gguf
import torch
from huggingface_hub import snapshot_download
from peft import LoraConfig, inject_adapter_in_model
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer
from transformers import AutoModelForCausalLM

from tieout.assistant.planner import builtin, convert

from .examples import STAGES, Example, examples

EXAMPLES = 36_000
RANK, ALPHA = 12, 24
# The backward pass stops at the lowest adapted layer, and the layers below it only spell out words.
FIRST_LAYER = 10
PROJECTIONS = ["q_proj", "k_proj", "v_proj", "o_proj", "gate_proj", "up_proj", "down_proj"]
BATCH_TOKENS = 480
WARM_UP_STEPS = 40
CHECKPOINT_STEPS = 50


class Stage(NamedTuple):
    folders: Sequence[Path]
    seed: int
    steps: int
    learning_rate: float


FIRST = Stage(STAGES[:1], seed=0, steps=1_300, learning_rate=7e-4)
SECOND = Stage(STAGES, seed=1, steps=1_400, learning_rate=5e-4)


class Encoded(NamedTuple):
    tokens: list[int]
    answer_start: int


def encoded_examples(written: Sequence[Example], tokenizer: Tokenizer) -> list[Encoded]:
    def tokenize(text: str) -> list[int]:
        return tokenizer.encode(text).ids

    rows = []
    for example in written:
        prompt = builtin.prompt_tokens(example.masked, tokenize)
        # After a space, nearly every tool's name is one token.
        rows.append(Encoded([*prompt, *tokenize(" " + example.plan), builtin.END], len(prompt)))
    return rows


def batches(rows: Sequence[Encoded]) -> list[list[Encoded]]:
    """Shuffled batches of rows of about one length, so that little is spent on padding."""
    rng = random.Random(0)
    found: list[list[Encoded]] = [[]]
    for row in sorted(rows, key=lambda row: (len(row.tokens), rng.random())):
        if len(row.tokens) * (len(found[-1]) + 1) > BATCH_TOKENS:
            found.append([])
        found[-1].append(row)
    rng.shuffle(found)
    return found


def answer_loss(model: Any, batch: Sequence[Encoded]) -> torch.Tensor:
    """The vocabulary is scored only where the plan is written: elsewhere it is a quarter of the cost."""
    width = max(len(row.tokens) for row in batch)
    tokens = torch.tensor([row.tokens + [builtin.END] * (width - len(row.tokens)) for row in batch])
    scored = torch.tensor(
        [[row.answer_start <= n < len(row.tokens) for n in range(1, width)] for row in batch]
    )
    with torch.autocast("cpu", torch.bfloat16):
        hidden = model.model(tokens[:, :-1], use_cache=False).last_hidden_state
        logits = model.lm_head(hidden[scored])
    return torch.nn.functional.cross_entropy(logits.float(), tokens[:, 1:][scored], reduction="sum") / len(
        batch
    )


def adapted_model(folder: str) -> Any:
    torch.manual_seed(0)
    model = AutoModelForCausalLM.from_pretrained(folder, dtype=torch.bfloat16, attn_implementation="eager")
    layers = list(range(FIRST_LAYER, model.config.num_hidden_layers))
    lora = LoraConfig(r=RANK, lora_alpha=ALPHA, target_modules=PROJECTIONS, layers_to_transform=layers)
    inject_adapter_in_model(lora, model)
    for weights in adapter_weights(model).values():
        weights.data = weights.data.float()
    return model


def adapter_weights(model: Any) -> dict[str, torch.Tensor]:
    return {name: weights for name, weights in model.named_parameters() if weights.requires_grad}


def train(model: Any, steps: Sequence[Sequence[Encoded]], learning_rate: float, checkpoint: Path) -> None:
    weights = adapter_weights(model)
    optimizer = torch.optim.AdamW(weights.values(), betas=(0.9, 0.98), fused=True)
    saved = load_file(checkpoint) if checkpoint.exists() else {"step": torch.tensor(0)}
    first = int(saved.pop("step"))
    model.load_state_dict(saved, strict=False)
    losses = []
    for step in range(first + 1, len(steps) + 1):
        warmth = min(1, (step - first) / WARM_UP_STEPS)
        optimizer.param_groups[0]["lr"] = learning_rate * warmth * (1 - (step - 1) / len(steps))
        loss = answer_loss(model, steps[step - 1])
        loss.backward()
        torch.nn.utils.clip_grad_norm_(weights.values(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        losses.append(loss.item())
        if step % CHECKPOINT_STEPS == 0 or step == len(steps):
            save_file({**weights, "step": torch.tensor(step)}, checkpoint)
            print(f"step {step} of {len(steps)}: loss {sum(losses) / len(losses):.3f} a plan", flush=True)
            losses.clear()


def export(model: Any, target: Path) -> None:
    config = model.config.to_dict()
    writer = gguf.GGUFWriter(target, gguf.MODEL_ARCH_NAMES[convert.ARCHITECTURE])
    writer.add_type(gguf.GGUFType.ADAPTER)
    writer.add_string(gguf.Keys.Adapter.TYPE, "lora")
    writer.add_float32(gguf.Keys.Adapter.LORA_ALPHA, ALPHA)
    for name, weights in adapter_weights(model).items():
        module, half, *_ = name.rsplit(".", 3)
        matrix = weights.detach().half().numpy()
        if half == "lora_B":
            matrix = convert.in_rotary_order(f"{module}.weight", matrix, config)
        writer.add_tensor(f"{convert.tensor_name(module, config)}.{half.lower()}", matrix)
    convert.finish(writer)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkpoint", type=Path, help="a .safetensors file, made if absent")
    parser.add_argument("--steps", type=int, help="at most one pass over the examples")
    parser.add_argument("--after", type=Path, help="the finished checkpoint of the first stage")
    parser.add_argument("--output", type=Path, default=builtin.ADAPTER)
    arguments = parser.parse_args()
    folder = snapshot_download(builtin.BASE_REPO, allow_patterns=list(builtin.BASE_FILES))
    tokenizer = Tokenizer.from_file(str(Path(folder) / "tokenizer.json"))
    model = adapted_model(folder)
    stage = SECOND if arguments.after else FIRST
    if arguments.after:
        model.load_state_dict(load_file(arguments.after), strict=False)
    rows = encoded_examples(examples(EXAMPLES, stage.seed, stage.folders), tokenizer)
    train(model, batches(rows)[: arguments.steps or stage.steps], stage.learning_rate, arguments.checkpoint)
    export(model, arguments.output)


if __name__ == "__main__":
    main()
