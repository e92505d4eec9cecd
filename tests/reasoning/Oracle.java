import java.io.*;
import java.util.*;
import org.semanticweb.HermiT.Configuration;
import org.semanticweb.HermiT.Reasoner;
import org.semanticweb.owlapi.apibinding.OWLManager;
import org.semanticweb.owlapi.io.StringDocumentSource;
import org.semanticweb.owlapi.model.*;

/** Answers each line "MODE DOCUMENT" with one line of what HermiT concludes, so that one JVM serves every test. */
public class Oracle {
    public static void main(String[] args) throws Exception {
        BufferedReader lines = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
        for (String line; (line = lines.readLine()) != null; ) {
            String[] parts = line.split(" ", 2);
            try {
                System.out.println(answer(parts[1], parts[0].equals("classify")));
            } catch (Throwable error) {
                System.out.println("refused " + error.toString().replaceAll("\\s+", " "));
            }
        }
    }

    /** HermiT's own hasType misses types that follow from a union, so the question is put as one of satisfiability. */
    static OWLClassExpression outside(OWLIndividual subject, OWLClass parent) {
        OWLDataFactory factory = OWLManager.getOWLDataFactory();
        return factory.getOWLObjectIntersectionOf(factory.getOWLObjectOneOf(subject), parent.getObjectComplementOf());
    }

    static String answer(String document, boolean classify) throws Exception {
        OWLOntology ontology = OWLManager.createOWLOntologyManager()
            .loadOntologyFromOntologyDocument(new StringDocumentSource(document));
        Configuration configuration = new Configuration();
        configuration.individualTaskTimeout = 3000;
        configuration.ignoreUnsupportedDatatypes = true;
        Reasoner reasoner = new Reasoner(configuration, ontology);
        if (!reasoner.isConsistent()) return "inconsistent";
        StringJoiner facts = new StringJoiner(" ").add("consistent");
        if (classify) reasoner.classifyClasses();
        for (OWLClass subject : ontology.getClassesInSignature()) {
            if (subject.isBuiltIn()) continue;
            if (!reasoner.isSatisfiable(subject)) facts.add(subject.getIRI() + "|");
            else if (classify) {
                Set<OWLClass> above = new HashSet<>(reasoner.getSuperClasses(subject, false).getFlattened());
                above.addAll(reasoner.getEquivalentClasses(subject).getEntities());
                for (OWLClass parent : above)
                    if (!parent.isBuiltIn()) facts.add(subject.getIRI() + "|" + parent.getIRI());
            }
        }
        if (classify)
            for (OWLNamedIndividual subject : ontology.getIndividualsInSignature())
                for (OWLClass parent : ontology.getClassesInSignature())
                    if (!parent.isBuiltIn() && !reasoner.isSatisfiable(outside(subject, parent)))
                        facts.add(subject.getIRI() + "|" + parent.getIRI());
        return facts.toString();
    }
}
