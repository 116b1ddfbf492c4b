import shutil

import pytest
import torch

from morphgrid_worker.data import Ragged
from morphgrid_worker.synthetic import save_ragged, write_corpus, write_spellings, write_tagged_corpus

torch.set_num_threads(1)


@pytest.fixture(scope="session")
def plain_data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plain")
    write_corpus(folder, pairs=1500, types=12, pieces=60, mean_words=3)
    return folder


@pytest.fixture(scope="session")
def pooled_data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pooled")
    write_corpus(folder, pairs=200, types=30, pieces=60, mean_words=5, pool=4)
    return folder


@pytest.fixture(scope="session")
def tagged_data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tagged")
    write_tagged_corpus(folder, pairs=600, layers=1)
    return folder


@pytest.fixture(scope="session")
def spelt_data(tmp_path_factory):
    """The tagged corpus without its tags."""
    folder = tmp_path_factory.mktemp("spelt")
    write_tagged_corpus(folder, pairs=600, layers=0)
    return folder


@pytest.fixture(scope="session")
def inflected_data(tmp_path_factory):
    """The tagged corpus as lemmas. The form of word w is a character for its tag, and then its lemma's last."""
    folder = tmp_path_factory.mktemp("inflected")
    write_tagged_corpus(folder, pairs=400, layers=1)
    for path in [*folder.glob("target.p*.npy"), *folder.glob("*.target.npy"), *folder.glob("*.target.offsets.npy")]:
        shutil.copy(path, folder / path.name.replace("target", "forms"))
    forms = Ragged.of([[3 + word % 4, 9 + word] for word in range(12)])
    save_ragged(folder, "forms.segmentations", forms.values, forms.lengths)
    write_spellings(folder, 21, 5, "forms")
    return folder
