# Trains a small Transformer on text that morphgrid has segmented, and keeps the checkpoint with the best chrF on dev.
set -eu
[ "$DEVICE" = cuda ] && cuda=true || cuda=false
stack="type: transformer, num_layers: 2, num_heads: 4, hidden_size: 128, ff_size: 256, dropout: $DROPOUT, layer_norm: pre,
    embeddings: { embedding_dim: 128, scale: true, dropout: $DROPOUT }"

cat > config.yaml <<END
name: morphgrid
joeynmt_version: 2.3.0
model_dir: model
use_cuda: $cuda
random_seed: $SEED
data:
  train: train
  dev: dev
  dataset_type: plain
  src: { lang: source, level: word, normalize: false }
  trg: { lang: target, level: word, normalize: false }
testing: { beam_size: 5, beam_alpha: 1.0, batch_type: sentence, batch_size: 64, eval_metrics: [chrf], generate_unk: false }
training:
  overwrite: true
  optimizer: adam
  learning_rate: 0.002
  learning_rate_min: 0.0
  learning_rate_warmup: 200
  scheduling: warmupinversesquareroot
  label_smoothing: 0.1
  normalization: tokens
  batch_type: token
  batch_size: 2000
  epochs: $EPOCHS
  validation_freq: 200
  early_stopping_metric: chrf
  keep_best_ckpts: 1
model:
  initializer: xavier_uniform
  embed_initializer: xavier_uniform
  tied_softmax: true
  encoder: { $stack }
  decoder: { $stack }
END
"$JOEY_PYTHON" -m joeynmt train config.yaml --skip-test
