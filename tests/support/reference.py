"""The scorers in plain transformers: whole sentences, one at a time, with no shortcut."""

import torch
import transformers

from lexrel_dist.models.checkpoint import Checkpoint


class Reference:
    def __init__(self, model):
        folder = Checkpoint.find(str(model)).folder()
        self.tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
        self.model = transformers.AutoModelForMaskedLM.from_pretrained(folder).eval()

    def cloze(self, template, x, y, hide_x=False):
        encoded = self.tokenizer(template.format(x=x, y=y), return_offsets_mapping=True)
        ids = encoded["input_ids"]
        wanted = self._positions(encoded, template.format(x=x, y="\0").index("\0"), y)
        hidden = self._positions(encoded, template.format(x="\0", y=y).index("\0"), x)
        log_probabilities = self._logits(ids, wanted + hidden * hide_x).log_softmax(-1)
        return sum(log_probabilities[at, ids[at]].item() for at in wanted)

    def raw_sum(self, template, x, y):
        ids = self.tokenizer(template.format(x=x, y=y))["input_ids"]
        return sum(self._logits(ids, [at])[at, ids[at]].item() for at in range(1, len(ids) - 1))

    @staticmethod
    def _positions(encoded, start, term):
        spans = enumerate(encoded["offset_mapping"])
        return [at for at, (a, b) in spans if start < b <= start + len(term) and a < b]

    @torch.inference_mode()
    def _logits(self, ids, masked):
        ids = [self.tokenizer.mask_token_id if at in masked else i for at, i in enumerate(ids)]
        return self.model(torch.tensor([ids])).logits[0]
