import pytest

from pipelines.locales.language import detect_language

ENGLISH = "We are open for lunch and dinner, and you will find all of our menus at the door. "
JAPANESE = "当店は駅から歩いて五分、季節に合わせた料理をご用意しております。"


@pytest.mark.parametrize(
    ("text", "declared", "language"),
    [
        (JAPANESE, "en", "ja"),
        ("\n\t " * 4000 + JAPANESE * 5, None, "ja"),
        ("支店一覧 仙台支店 宮城県仙台市青葉区本町3-8-1", "en", "ja"),
        ("HOME ABOUT NEWS SHOP ACCESS CONTACT RECRUIT ONLINE STORE INSTAGRAM アクセス", "ja", "ja"),
        (ENGLISH * 20, "ja", "en"),
        ("日本語のページ " + ENGLISH * 20, "ja", "en"),
        ("Sample Bakery 100 Elm St", None, "en"),
        ("我们的门店位于北京市朝阳区，欢迎您来电话联系。", "ja", "zh"),
        ("我們的門市位於臺北市，歡迎來電聯絡。", None, "zh"),
        ("저희 매장은 서울 시청 근처에 있습니다.", "en", "ko"),
        ("Nous sommes ouverts pour le déjeuner et le dîner dans une salle avec vue.", "en", "fr"),
        ("Wir sind für Sie da und die Küche ist bis zehn Uhr geöffnet.", None, "de"),
        ("Мы открыты каждый день.", None, "ru"),
        ("Aukioloajat", "fi-FI", "fi"),
        ("", None, "en"),
    ],
    ids=lambda value: str(value).strip()[:12],
)
def test_the_text_decides(text, declared, language):
    assert detect_language(text, declared) == language
