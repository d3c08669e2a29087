"""llama.cpp's Metal back end against its CPU back end, on a real model."""

import ctypes
from pathlib import Path

import llama_cpp
import numpy as np
import pytest
from huggingface_hub import snapshot_download
from llama_model import write_gguf
from tokenizers import Tokenizer

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
TEXT = Path(__file__).parents[2] / "LICENSE"


@pytest.fixture(scope="module")
def download():
    return Path(snapshot_download(MODEL, allow_patterns=["config.json", "tokenizer.json", "model.safetensors"]))


@pytest.fixture(scope="module")
def tokens(download):
    tokenizer = Tokenizer.from_file(str(download / "tokenizer.json")).compile()
    return tokenizer.encode(" ".join(TEXT.read_text().split())).ids[:512]


@pytest.fixture(scope="module")
def unquantized(download, tmp_path_factory):
    path = tmp_path_factory.mktemp("models") / "F16.gguf"
    write_gguf(download, path)
    return path


@pytest.fixture(scope="module", params=["F16", "Q8_0", "Q4_K_M"])
def model(request, unquantized):
    path = unquantized.with_stem(request.param)
    if not path.exists():
        options = llama_cpp.llama_model_quantize_default_params()
        options.ftype = getattr(llama_cpp, f"LLAMA_FTYPE_MOSTLY_{request.param}")
        assert llama_cpp.llama_model_quantize(bytes(unquantized), bytes(path), ctypes.byref(options)) == 0
    return path


def perplexity(model, tokens, batch, on_metal):
    llama = llama_cpp.Llama(
        str(model),
        n_ctx=len(tokens),
        n_batch=batch,
        logits_all=True,
        n_gpu_layers=-1 if on_metal else 0,
        offload_kqv=on_metal,
        op_offload=on_metal,
        flash_attn=on_metal and batch > 1,
        verbose=False,
    )
    llama.eval(tokens)
    chances = llama_cpp.Llama.logits_to_logprobs(llama.scores[: len(tokens) - 1])
    llama.close()
    return np.exp(-chances[np.arange(len(tokens) - 1), tokens[1:]].mean())


def test_the_build_has_the_metal_back_end():
    assert llama_cpp.llama_supports_gpu_offload()
    assert b"MTL" in llama_cpp.llama_print_system_info()


def test_a_prompt_has_the_perplexity_that_the_cpu_back_end_gives(model, tokens):
    want, got = (perplexity(model, tokens, len(tokens), on_metal) for on_metal in (False, True))
    print(f"{model.stem}: {got:.4f} on Metal, {want:.4f} on the CPU back end")
    assert want < 30
    # For a quantized model, the CPU back end alone also rounds the activations to 8 bits.
    assert got == pytest.approx(want, rel=0.005 if model.stem == "F16" else 0.02)


def test_one_token_at_a_time_agrees_with_a_prompt(model, tokens):
    want, got = (perplexity(model, tokens[:32], batch, on_metal=True) for batch in (32, 1))
    assert got == pytest.approx(want, rel=0.005)
