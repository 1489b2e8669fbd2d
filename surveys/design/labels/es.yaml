# Spanish, by the names in names.py. Model-written, and not validated.

continue: Continuar
agree: Aceptar y empezar
decline: No, gracias
'yes': Sí
'no': 'No'
dont-know: No lo sé
progress: Página {number} de {total}
language-menu: Idioma
withdraw: Retirarme y borrar mis respuestas
preview: "Vista previa: estas respuestas no cuentan."
finish-by: El estudio se ha cerrado, pero puede terminar hasta {time}.
sent-twice: La página que envió ya estaba guardada, así que se conservan sus primeras respuestas.
before-title: Primero, unas preguntas
list-title: ¿Qué le parece esta lista?
pair-title: Compare estas dos listas
items-title: Sobre cada sugerencia
end-title: Últimas preguntas
optional: (opcional)
slider-prompt: Mueva el control para responder.
no-answer: Sin respuesta
asked-once: Preguntamos por cada sugerencia una sola vez.
show-lists: Ver las sugerencias
back-to-questions: Volver a las preguntas
list-name: Lista {name}
only-list: Su lista
more: Más
less: Menos
read: Leer
open-link: Abrir el enlace
close: Cerrar
close-tab: Cierre esta pestaña para volver al estudio.
choose-title: ¿Qué elegiría?
choose-exactly: Elija {count}.
choose-up-to: Elija hasta {count}.
choose-between: Elija entre {least} y {most}.
none: Ninguna de estas opciones
chosen-count: 'Selección:'
your-choice: Su elección
quoted-title: «{title}»
joined-titles: '{titles} y {last}'
picks-title: ¿Qué le gusta?
pick-at-least: Elija lo que le guste (al menos {wanted}).
rate-at-least: Valore lo que conozca (al menos {wanted}).
picks-purpose: Sus sugerencias se basarán en ello.
still-to-choose: 'Faltan por elegir:'
search-box: Buscar por título
search: Buscar
search-results: Resultados de la búsqueda
nothing-found: No se ha encontrado nada. Pruebe con menos palabras o con otras.
picked: Su selección
browse: Explorar
show-earlier: Anteriores
show-others: Ver más
remove: Quitar
outside-title: Pruebe este recomendador
outside-text: Está en otro sitio. Cuando termine, vuelva aquí para las preguntas.
outside-open: Abrir el recomendador
outside-done-title: ¿Ha terminado de probarlo?
outside-again: Abrirlo de nuevo
outside-lost: Para continuar, vuelva a la página del estudio o abra de nuevo su enlace.
outside-questions-title: ¿Qué le ha parecido?
waiting-title: Preparando sus sugerencias
waiting-text: Tardará unos segundos. La página avanzará sola.
late-title: Sus sugerencias no han llegado
late-text: El fallo es nuestro, no suyo, y sus respuestas hasta ahora están guardadas.
try-again: Reintentar
welcome-back-title: Hola de nuevo
welcome-back-text: Sus respuestas hasta ahora están guardadas. Si aún hay plaza, continuará donde lo dejó.
saved-title: Esta página ya está guardada
saved-text: Las respuestas no se pueden cambiar. Continúe donde lo dejó.
errors: Revise las preguntas marcadas abajo. Sus demás respuestas se conservan.
error-prefix: 'Error:'
required: Responda a esta pregunta, por favor.
invalid-choice: Elija una de las respuestas.
too-few: Elija {missing} más.
too-many: Elija {excess} menos.
exclusive: «{choice}» no se puede marcar junto con otras respuestas.
same-rank: Asigne a cada lista un puesto distinto.
not-a-number: Escriba un número.
too-low: El valor debe ser como mínimo {limit_value}.
too-high: El valor debe ser como máximo {limit_value}.
too-long: Escriba como máximo {limit_value} caracteres (ahora hay {show_value}).
bad-character: El texto contiene un carácter no permitido.
fault-title: Algo ha fallado por nuestra parte
fault-text: Las páginas anteriores están guardadas. Espere un momento y recargue esta página para enviarla de nuevo.
complete-title: Muchas gracias
complete-text: Sus respuestas se han guardado.
debrief-title: Acerca de este estudio
keep-address: Guarde la dirección de esta página por si quiere retirarse más adelante.
screened-out-title: Gracias por su interés
screened-out-text: Este estudio se dirige a otro grupo de personas.
full-title: No quedan plazas en este estudio
full-text: Gracias por su interés. Puede que más adelante quede una plaza libre.
check-again: Volver a comprobar
declined-title: Ha decidido no participar
declined-text: No hay problema. Puede cerrar esta página.
reconsider: Finalmente sí quiero participar
withdraw-title: ¿Retirarse de este estudio?
withdraw-text: Todas sus respuestas se borrarán y se quitarán de los resultados. No se puede deshacer.
withdraw-series: Esto incluye también las otras veces que participó, y no recibirá más invitaciones.
next-session: Empezar la siguiente sesión
next-session-at: Su próxima sesión se abre el {time}. Guarde la dirección de esta página y vuelva a ella entonces.
go-back: No, volver
withdrawn-title: Se ha retirado del estudio
withdrawn-text: Sus respuestas se han borrado.
failed-title: No hemos podido preparar sus sugerencias
failed-text: Lo sentimos. El fallo es nuestro y, si hay una recompensa por participar, sigue siendo suya.
reward-offer: "Recompensa por completar el estudio: {reward}"
reward: Su recompensa
voucher: Su vale
voucher-due: Su vale aparecerá en esta página en cuanto haya más.
voucher-held: Su vale aparecerá en esta página cuando el equipo de investigación haya revisado las participaciones. Guarde su dirección.
voucher-elsewhere: El vale aparece en el enlace propio de la persona participante.
completion-code: Su código de finalización
finish: Terminar y volver
give-back: Vuelva al sitio desde el que llegó y devuelva o cancele allí su participación. No necesita ningún código para ello.
not-open-title: Este estudio aún no ha empezado
not-open-text: Vuelva a partir de {time}.
closed-title: Este estudio está cerrado
closed-text: Ya no admite respuestas.
expired-title: Este enlace no es válido o ha caducado
no-id-title: A este enlace le falta su identificador de participante
open-again: Vuelva a abrir el estudio desde su invitación.
elsewhere-title: Ya ha empezado
elsewhere-text: Continúe en el navegador en el que empezó.
crowded-title: Han entrado demasiadas personas desde su red
crowded-text: Inténtelo de nuevo dentro de una hora.
invitation-subject: "Invitación: {title}"
invitation-text: Nos gustaría conocer su opinión sobre algunas sugerencias para nuestro estudio «{title}».
reminder-subject: "Recordatorio: {title}"
reminder-text: Aún está a tiempo de participar en «{title}». Si ya ha empezado, puede continuar donde lo dejó.
session-subject: 'Su próxima sesión: {title}'
session-text: Gracias por participar en «{title}». Su próxima sesión está lista.
private-link: Este enlace es solo para usted; por favor, no lo comparta.
mail-footer: "Para no recibir más invitaciones nuestras: {link}"
not-found-title: Página no encontrada
not-found-text: Compruebe que el enlace esté completo.
unsubscribe: Darse de baja
unsubscribe-title: ¿Dejar de recibir invitaciones?
unsubscribe-text: Ningún estudio de este sitio volverá a enviarle correos.
unsubscribed-title: Se ha dado de baja
comma: ', '
consent: Le sugeriremos {items} y le preguntaremos qué le parecen. La participación es voluntaria. Sus respuestas se analizan bajo un seudónimo. Puede dejarlo en cualquier momento y hacer que se borren.
consent-series: Si participa más de una vez, sus respuestas se vinculan bajo ese seudónimo.
consent-user-id: El equipo de este estudio también puede vincular sus respuestas con su identificador de usuario.
instructions: No hay respuestas correctas ni incorrectas. Las críticas son bienvenidas y nunca afectan a ninguna recompensa.
debrief: Este estudio compara métodos para hacer sugerencias. No dijimos qué método hizo cada lista, para que solo se juzgaran las sugerencias en sí.
