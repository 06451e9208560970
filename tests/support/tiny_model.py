"""Build SmolLM2-135M-Instruct as a GGUF file for llama-server: python3 tests/support/tiny_model.py

The model is real, unscripted and bad at citing. It is written once, to .tools/tiny-model.gguf.
"""

import json
import os
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TINY_MODEL = ROOT / ".tools" / "tiny-model.gguf"
SOURCE = "HuggingFaceTB/SmolLM2-135M-Instruct"


def build(target):
    import gguf
    from huggingface_hub import snapshot_download

    source = Path(snapshot_download(SOURCE, allow_patterns=["*.json", "merges.txt", "model.safetensors"]))
    config = json.loads((source / "config.json").read_text())
    out = gguf.GGUFWriter(target, "llama")
    out.add_block_count(config["num_hidden_layers"])
    out.add_context_length(config["max_position_embeddings"])
    out.add_embedding_length(config["hidden_size"])
    out.add_feed_forward_length(config["intermediate_size"])
    out.add_head_count(config["num_attention_heads"])
    out.add_head_count_kv(config["num_key_value_heads"])
    out.add_layer_norm_rms_eps(config["rms_norm_eps"])
    out.add_rope_freq_base(config["rope_theta"])
    add_tokenizer(out, source)
    add_weights(out, source, config)
    out.write_header_to_file()
    out.write_kv_data_to_file()
    out.write_tensors_to_file()
    out.close()


def add_tokenizer(out, source):
    import gguf

    tokenizer = json.loads((source / "tokenizer.json").read_text())
    vocabulary = tokenizer["model"]["vocab"]
    tokens = sorted(vocabulary, key=vocabulary.get)
    control = {token["content"] for token in tokenizer["added_tokens"]}
    out.add_tokenizer_model("gpt2")
    out.add_tokenizer_pre("smollm")
    out.add_token_list(tokens)
    out.add_token_types([gguf.TokenType.CONTROL if token in control else gguf.TokenType.NORMAL for token in tokens])
    gguf.SpecialVocab(source, load_merges=True).add_to_gguf(out)


def add_weights(out, source, config):
    import gguf
    import ml_dtypes  # noqa: F401  (teaches numpy bfloat16)
    from safetensors.numpy import load_file

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    rotary_heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for name, stored in load_file(source / "model.safetensors").items():
        weight = stored.astype("float32")
        if heads := rotary_heads.get(name.split(".")[-2]):  # llama.cpp wants the rotary halves in pairs
            weight = weight.reshape(heads, 2, -1, weight.shape[1]).swapaxes(1, 2).reshape(weight.shape)
        kind = gguf.GGMLQuantizationType.Q8_0 if weight.ndim == 2 else gguf.GGMLQuantizationType.F32
        out.add_tensor(names.get_name(name, try_suffixes=(".weight",)), gguf.quantize(weight, kind), raw_dtype=kind)


if __name__ == "__main__" and not TINY_MODEL.exists():
    sys.path[0] = str(ROOT / "scripts")
    from environments import prepare

    python = prepare(".tools/tiny-model", "tiny-model.txt")
    if Path(sys.prefix) != python.parent.parent:
        os.execv(python, [str(python), __file__])
    os.environ.setdefault("HF_HOME", str(ROOT / ".tools" / "huggingface"))
    build(TINY_MODEL.with_suffix(".part"))
    TINY_MODEL.with_suffix(".part").rename(TINY_MODEL)
