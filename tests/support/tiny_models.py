"""Writes a tiny random model of each family, as transformers saves them: tiny_models.py TEXT FOLDER"""

import json
import sys
from pathlib import Path

import sentencepiece
import torch
import transformers as t

text, root = sys.argv[1], Path(sys.argv[2])
SIZES = {
    "d_model": 32,
    "encoder_layers": 1,
    "decoder_layers": 1,
    "encoder_attention_heads": 2,
    "decoder_attention_heads": 2,
    "encoder_ffn_dim": 32,
    "decoder_ffn_dim": 32,
    "init_std": 0.2,
    "max_position_embeddings": 256,
}
T5_SIZES = {
    "d_model": 32,
    "d_kv": 16,
    "d_ff": 32,
    "dropout_rate": 0.01,
    "num_layers": 1,
    "num_heads": 2,
    "decoder_start_token_id": 0,
}

sentencepiece.SentencePieceTrainer.train(
    input=text, model_prefix=root / "pieces", vocab_size=50, hard_vocab_limit=False, character_coverage=1, minloglevel=2
)
spm = str(root / "pieces.model")
processor = sentencepiece.SentencePieceProcessor(spm)
pieces = [(processor.id_to_piece(i), processor.get_score(i)) for i in range(3, len(processor))]
fairseq = [(token, 0.0) for token in ("<s>", "<pad>", "</s>", "<unk>")] + pieces
t5_pieces = [(token, 0.0) for token in ("<pad>", "</s>", "<unk>")] + pieces


def numbered(tokens):
    return {token: i for i, token in enumerate(tokens)}


def as_file(tokens):
    (root / "vocab.json").write_text(json.dumps(numbered(tokens)))
    return str(root / "vocab.json")


def save(name, tokenizer, config, **settings):
    torch.manual_seed(1)
    size = max([*tokenizer.get_vocab().values(), *getattr(tokenizer, "lang_token_to_id", {}).values()]) + 1
    special = {"pad_token_id": tokenizer.pad_token_id, "eos_token_id": tokenizer.eos_token_id}
    model = t.AutoModelForSeq2SeqLM.from_config(config(vocab_size=size, **special, **settings))
    if name != "byt5":
        # So that it writes pieces, and not only the many tokens of languages.
        model.get_input_embeddings().weight.data[len(fairseq) + 2 :] *= 0.1
    model.save_pretrained(root / name)
    tokenizer.save_pretrained(root / name)


names = [piece for piece, _ in fairseq]
characters = [name for name in names if name.startswith("<") or len(name) == 1]
save("nllb", t.NllbTokenizer(vocab=numbered(characters), merges=[]), t.M2M100Config, **SIZES)
save("m2m", t.M2M100Tokenizer(as_file(names), spm), t.M2M100Config, **SIZES)
save("mbart", t.MBartTokenizer(vocab=fairseq), t.MBartConfig, **SIZES)
save(
    "mbart50",
    t.MBart50Tokenizer(vocab=fairseq),
    t.MBartConfig,
    decoder_start_token_id=2,
    normalize_before=True,
    **SIZES,
)
marian = t.MarianTokenizer(spm, spm, as_file(["</s>", "<unk>", ">>fin<<", ">>est<<", *names[4:], "<pad>"]))
save("marian", marian, t.MarianConfig, decoder_start_token_id=marian.pad_token_id, forced_eos_token_id=0, **SIZES)
save("t5", t.T5Tokenizer(vocab=t5_pieces, extra_ids=0), t.T5Config, **T5_SIZES)
save("mt5", t.T5Tokenizer(vocab=t5_pieces, extra_ids=0), t.MT5Config, **T5_SIZES)
save("byt5", t.ByT5Tokenizer(), t.T5Config, **T5_SIZES)
t.BertConfig().save_pretrained(root / "bert")
