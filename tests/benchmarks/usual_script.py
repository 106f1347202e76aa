"""What users write today, for `scale --race`: python -m tests.benchmarks.usual_script FILE K FOLDER"""

import json
import re
import sys
from pathlib import Path

import jieba
import numpy as np
import tomotopy
from sklearn.feature_extraction.text import CountVectorizer


def main(path, topics, folder):
    with path.open(encoding="utf-8") as lines:
        texts = [json.loads(line)["text"] for line in lines]
    if re.search("[\u4e00-\u9fff]{4}", texts[0]):
        texts = [" ".join(jieba.cut(text)) for text in texts]
    vectoriser = CountVectorizer(stop_words="english", min_df=5, max_df=0.5, token_pattern=r"(?u)\b[^\W\d_]{2,}\b")
    counts, words = vectoriser.fit_transform(texts), vectoriser.get_feature_names_out()
    model = tomotopy.LDAModel(k=topics, seed=0)
    for row in counts:
        if row.nnz:
            model.add_doc(words[np.repeat(row.indices, row.data)].tolist())
    model.train(1000, workers=2)
    np.savetxt(folder / "documents.csv", [document.get_topic_dist() for document in model.docs], "%.7g", ",")
    (folder / "topics.json").write_text(json.dumps([model.get_topic_words(topic, 50) for topic in range(topics)]))


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]), Path(sys.argv[3]))
