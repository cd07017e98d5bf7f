// Draws the API's reference page from the OpenAPI document.
const reference = document.getElementById("reference");
document.documentElement.classList.toggle("dark-mode", matchMedia("(prefers-color-scheme: dark)").matches);
// Left to itself, Swagger UI would send the document's address to a validator on the internet.
SwaggerUIBundle({ domNode: reference, url: reference.dataset.document, validatorUrl: null, deepLinking: true });
