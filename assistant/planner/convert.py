"""Write the built-in base model, a Llama-architecture checkpoint, as GGUF."""

import json
from pathlib import Path
from typing import Any

import gguf
import numpy as np
import safetensors

ARCHITECTURE = gguf.MODEL_ARCH.LLAMA


def convert(downloaded: Path, target: Path) -> None:
    """Turn a folder of config.json, tokenizer.json and model.safetensors into one 8-bit file."""
    config = json.loads((downloaded / "config.json").read_text("utf-8"))
    writer = gguf.GGUFWriter(target, gguf.MODEL_ARCH_NAMES[ARCHITECTURE])
    _add_shape(writer, config)
    _add_tokenizer(writer, downloaded, config)
    for name, tensor in sorted(safetensors.deserialize((downloaded / "model.safetensors").read_bytes())):
        bits = np.frombuffer(tensor["data"], np.uint8).reshape(*tensor["shape"][:-1], -1)
        weights = gguf.dequantize(bits, gguf.GGMLQuantizationType.BF16)
        kind = gguf.GGMLQuantizationType.Q8_0 if weights.ndim == 2 else gguf.GGMLQuantizationType.F32
        packed = gguf.quantize(in_rotary_order(name, weights, config), kind)
        writer.add_tensor(tensor_name(name, config), packed, raw_dtype=kind)
    finish(writer)


def tensor_name(name: str, config: dict[str, Any]) -> str:
    """llama.cpp's name for a tensor of the checkpoint."""
    names = gguf.get_tensor_name_map(ARCHITECTURE, config["num_hidden_layers"])
    return f"{names[name.removesuffix('.weight')]}.weight"


def in_rotary_order(name: str, weights: np.ndarray, config: dict[str, Any]) -> np.ndarray:
    """llama.cpp rotates neighbouring rows of a query or key head; the checkpoint pairs its two halves."""
    if not name.endswith(("q_proj.weight", "k_proj.weight")):
        return weights
    half_head = config["hidden_size"] // config["num_attention_heads"] // 2
    return weights.reshape(-1, 2, half_head, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)


def finish(writer: gguf.GGUFWriter) -> None:
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _add_shape(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)


def _add_tokenizer(writer: gguf.GGUFWriter, downloaded: Path, config: dict[str, Any]) -> None:
    tokenizer = json.loads((downloaded / "tokenizer.json").read_text("utf-8"))
    vocabulary = tokenizer["model"]["vocab"]
    special = {token["content"] for token in tokenizer["added_tokens"]}
    tokens = sorted(vocabulary, key=vocabulary.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in tokens]
    )
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    settings = json.loads((downloaded / "tokenizer_config.json").read_text("utf-8"))
    writer.add_chat_template(settings["chat_template"])
