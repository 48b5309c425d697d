code: pt
model: neuralmind/bert-base-portuguese-cased

# Table 3.2 of Paes 2021. The first four are its best, in order.
patterns:
  - x ou qualquer outro y
  - x é um tipo de y
  - x ou outro y  # The table prints "ou outros", but this is what the author ran.
  - x ou algum outro y
  - x e qualquer outro y
  - x que é um tipo de y
  - x e algum outro y
  - x é um y
  - x é um caso especial de y
  - x que é um exemplo de y
  - x e outros y
  - x que é chamado de y
  - x que é uma classe de y
  - x , um y
  - x incluindo y

bhearst:
  top_k: 4
  combine: min_rank
