set -eu
[ "$DEVICE" = cuda ] && cuda=true || cuda=false
sed -e "s/^use_cuda.*/use_cuda: $cuda/" \
  -e 's|lang: source|&, voc_file: model/src_vocab.txt|; s|lang: target|&, voc_file: model/trg_vocab.txt|' model/config.yaml > config.yaml
"$JOEY_PYTHON" -m joeynmt translate config.yaml
