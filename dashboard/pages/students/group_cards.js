export default ({data, parentElement, setTriggerValue}) => {
    const root = parentElement.querySelector("article");
    root.innerHTML = data.html;
    root.onclick = ({target}) => {
        const copyButton = target.closest("[data-emails]");
        const card = target.closest("[data-link]");
        if (copyButton) copyEmails(copyButton);
        else if (card) setTriggerValue("opened", card.dataset.link);
    };
};

async function copyEmails(button) {
    try {
        await navigator.clipboard.writeText(button.dataset.emails);
        button.textContent = "Copied";
    } catch {
        // Browsers keep the clipboard from a page that is served without HTTPS.
        prompt("Copy these addresses:", button.dataset.emails);
    }
}
