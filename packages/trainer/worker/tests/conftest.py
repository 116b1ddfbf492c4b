import pytest
import torch

from morphgrid_worker.synthetic import write_corpus, write_tagged_corpus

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
